package addons

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/keyutil"

	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

// certificate and issuer are as much of cert-manager's kinds as the stand-in reads.
type certificate struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		SecretName, CommonName string
		DNSNames, IPAddresses  []string
		IsCA                   bool
		IssuerRef              struct{ Kind, Name string }
	}
}

type issuer struct {
	Spec struct{ CA *struct{ SecretName string } }
}

var (
	certificates = kubeapi.Resource[certificate]{Version: certManager, Plural: "certificates"}
	issuers      = kubeapi.Resource[issuer]{Version: certManager, Plural: "issuers"}
)

const caKey = "ca.crt"

// CertManager makes each Certificate's Secret, and injects the CAs that annotations ask for.
// As with cert-manager, nothing comes of a name that leads nowhere.
func CertManager(ctx context.Context, c *kubeapi.Client) error {
	all, err := certificates.List(ctx, c, "")
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	// One certificate can be the CA of the next.
	for more := true; more; {
		more = false
		for _, wish := range all {
			issued, err := issue(ctx, c, wish)
			if err != nil && !apierrors.IsNotFound(err) {
				return err
			}
			more = more || issued
		}
	}
	return inject(ctx, c, all)
}

func issue(ctx context.Context, c *kubeapi.Client, wish certificate) (issued bool, err error) {
	if wish.Spec.SecretName == "" {
		return false, nil
	}
	existing, err := kubeapi.Secrets.Get(ctx, c, wish.Namespace, wish.Spec.SecretName)
	exists := err == nil
	if exists && len(existing.Data[corev1.TLSCertKey]) > 0 {
		return false, nil
	}
	authority, err := authorityOf(ctx, c, wish)
	if err != nil {
		return false, err
	}
	data, err := sign(wish, authority)
	if err != nil {
		return false, err
	}
	if exists {
		step := kubeapi.Operation{Op: "add", Path: "/data", Value: data}
		err = kubeapi.Secrets.Patch(ctx, c, wish.Namespace, wish.Spec.SecretName, step)
		return err == nil, err
	}
	secret := corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: wish.Spec.SecretName}, Type: corev1.SecretTypeTLS, Data: data}
	_, err = kubeapi.Secrets.Create(ctx, c, wish.Namespace, &secret)
	return err == nil, err
}

// authorityOf returns the Secret of the CA that is to sign, or nil if the certificate signs itself.
// That it does for a ClusterIssuer too, which is the cluster's to provide.
func authorityOf(ctx context.Context, c *kubeapi.Client, wish certificate) (*corev1.Secret, error) {
	ref := wish.Spec.IssuerRef
	if ref.Name == "" || cmp.Or(ref.Kind, "Issuer") != "Issuer" {
		return nil, nil
	}
	by, err := issuers.Get(ctx, c, wish.Namespace, ref.Name)
	if err != nil || by.Spec.CA == nil || by.Spec.CA.SecretName == "" {
		return nil, err
	}
	return kubeapi.Secrets.Get(ctx, c, wish.Namespace, by.Spec.CA.SecretName)
}

// sign returns the data of a certificate's Secret.
func sign(wish certificate, authority *corev1.Secret) (map[string][]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := templateOf(wish)
	parent := tls.Certificate{Leaf: template, PrivateKey: key}
	if authority != nil {
		parent, err = tls.X509KeyPair(authority.Data[corev1.TLSCertKey], authority.Data[corev1.TLSPrivateKeyKey])
		if err != nil {
			return nil, err
		}
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, parent.Leaf, key.Public(), parent.PrivateKey)
	if err != nil {
		return nil, err
	}
	own := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	data := map[string][]byte{corev1.TLSCertKey: own, caKey: own}
	if authority != nil {
		data[caKey] = authority.Data[corev1.TLSCertKey]
	}
	data[corev1.TLSPrivateKeyKey], err = keyutil.MarshalPrivateKeyToPEM(key)
	return data, err
}

func templateOf(wish certificate) *x509.Certificate {
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: cmp.Or(wish.Spec.CommonName, wish.Name)},
		DNSNames:              wish.Spec.DNSNames,
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().AddDate(0, 0, 90),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		BasicConstraintsValid: true,
		IsCA:                  wish.Spec.IsCA,
	}
	if wish.Spec.IsCA {
		template.KeyUsage |= x509.KeyUsageCertSign
	}
	for _, text := range wish.Spec.IPAddresses {
		if address := net.ParseIP(text); address != nil {
			template.IPAddresses = append(template.IPAddresses, address)
		}
	}
	return template
}
