package clustertest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/iana"
	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/msgtype"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/iana/patype"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// Realm is the KDC's, and Service the one service that it knows, which is that of every server here.
const (
	Realm   = "EXAMPLE.TEST"
	Service = "HTTP/127.0.0.1"

	grantingService = "krbtgt/" + Realm
	cipher          = etypeID.AES128_CTS_HMAC_SHA1_96
)

// A KDC issues real tickets to the user ann.
type KDC struct {
	t *testing.T
	// Conf is its krb5.conf, and Cache the ticket cache that Kinit writes. The test's environment names both.
	Conf, Cache string
	Address     string
	keys        *keytab.Keytab
}

// NewKDC starts one on loopback.
func NewKDC(t *testing.T) *KDC {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	dir := t.TempDir()
	k := &KDC{t: t, Conf: filepath.Join(dir, "krb5.conf"), Cache: filepath.Join(dir, "tickets"), Address: listener.Addr().String(),
		keys: keysOf(t, "the KDC's", grantingService, Service, "ann")}
	must(t, os.WriteFile(k.Conf, fmt.Appendf(nil, "[libdefaults]\n dns_lookup_kdc = false\n dns_canonicalize_hostname = false\n"+
		"[realms]\n %s = {\n  kdc = %s\n }\n", Realm, k.Address), 0o600))
	t.Setenv("KRB5_CONFIG", k.Conf)
	t.Setenv("KRB5CCNAME", "FILE:"+k.Cache)
	var serving sync.WaitGroup
	serving.Go(func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			k.serve(connection)
		}
	})
	t.Cleanup(func() {
		listener.Close()
		serving.Wait()
	})
	return k
}

func keysOf(t *testing.T, password string, principals ...string) *keytab.Keytab {
	keys := keytab.New()
	for _, principal := range principals {
		must(t, keys.AddEntry(principal, Realm, password, time.Now(), 1, cipher))
	}
	return keys
}

// Keytab writes one with the keys that the KDC has, or would have, for some principals.
func (k *KDC) Keytab(principals ...string) string {
	return k.write(keysOf(k.t, "the KDC's", principals...))
}

// StaleKeytab writes one with a key that ann no longer has.
func (k *KDC) StaleKeytab() string { return k.write(keysOf(k.t, "an earlier one", "ann")) }

func (k *KDC) write(keys *keytab.Keytab) string {
	content, err := keys.Marshal()
	must(k.t, err)
	path := filepath.Join(k.t.TempDir(), "user.keytab")
	must(k.t, os.WriteFile(path, content, 0o600))
	return path
}

// Key returns ann's, for a test to look for.
func (k *KDC) Key() []byte {
	key, _, err := k.keys.GetEncryptionKey(name("ann"), Realm, 0, cipher)
	must(k.t, err)
	return key.KeyValue
}

func name(text string) types.PrincipalName {
	return types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, text)
}

// Kinit writes ann's ticket cache, in version 3 of MIT's format.
func (k *KDC) Kinit(until time.Time) {
	from := until.Add(-time.Hour)
	ticket, key, err := messages.NewTicket(name("ann"), Realm, name(grantingService), Realm, types.NewKrbFlags(), k.keys, cipher, 1, from, from, until, until)
	must(k.t, err)
	encoded, err := ticket.Marshal()
	must(k.t, err)
	var cache bytes.Buffer
	put := func(values ...any) {
		for _, value := range values {
			must(k.t, binary.Write(&cache, binary.BigEndian, value))
		}
	}
	putBytes := func(text []byte) { put(uint32(len(text)), text) }
	put(uint16(0x0503))
	for _, principal := range []types.PrincipalName{name("ann"), name("ann"), name(grantingService)} { // the owner, and the ticket's two ends
		put(principal.NameType, uint32(len(principal.NameString)))
		for _, part := range append([]string{Realm}, principal.NameString...) {
			putBytes([]byte(part))
		}
	}
	put(uint16(cipher), uint16(cipher))
	putBytes(key.KeyValue)
	put(uint32(from.Unix()), uint32(from.Unix()), uint32(until.Unix()), uint32(0))
	put(uint8(0), uint32(0), uint32(0), uint32(0)) // no second key, flags, addresses or authorization data
	putBytes(encoded)
	putBytes(nil)
	must(k.t, os.WriteFile(k.Cache, cache.Bytes(), 0o600))
}

func (k *KDC) serve(connection net.Conn) {
	defer connection.Close()
	var length uint32
	_ = binary.Read(connection, binary.BigEndian, &length) // a broken request gets an error
	request, _ := io.ReadAll(io.LimitReader(connection, int64(length)))
	reply, code := k.answer(request)
	if reply == nil {
		refusal := messages.NewKRBError(name(grantingService), Realm, code, "")
		reply, _ = refusal.Marshal()
	}
	_, _ = connection.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(reply))), reply...))
}

// answer returns a reply, or the code of an error.
func (k *KDC) answer(request []byte) ([]byte, int32) {
	var login messages.ASReq
	if login.Unmarshal(request) == nil {
		key, _, err := k.keys.GetEncryptionKey(login.ReqBody.CName, Realm, 0, cipher)
		if err != nil {
			return nil, errorcode.KDC_ERR_C_PRINCIPAL_UNKNOWN
		}
		if login.ReqBody.EType[0] != cipher { // a real KDC would choose a key that the client lacks
			return nil, errorcode.KDC_ERR_ETYPE_NOSUPP
		}
		fields, _ := k.grant(login.ReqBody, msgtype.KRB_AS_REP, key, keyusage.AS_REP_ENCPART)
		reply, _ := (&messages.ASRep{KDCRepFields: fields}).Marshal()
		return reply, errorcode.KRB_ERR_GENERIC
	}
	var forService messages.TGSReq
	var proof messages.APReq
	if forService.Unmarshal(request) != nil || !forService.PAData.Contains(patype.PA_TGS_REQ) ||
		proof.Unmarshal(forService.PAData[0].PADataValue) != nil || proof.Ticket.DecryptEncPart(k.keys, nil) != nil {
		return nil, errorcode.KRB_ERR_GENERIC
	}
	fields, err := k.grant(forService.ReqBody, msgtype.KRB_TGS_REP, proof.Ticket.DecryptedEncPart.Key, keyusage.TGS_REP_ENCPART_SESSION_KEY)
	if err != nil {
		return nil, errorcode.KDC_ERR_S_PRINCIPAL_UNKNOWN
	}
	reply, _ := (&messages.TGSRep{KDCRepFields: fields}).Marshal()
	return reply, errorcode.KRB_ERR_GENERIC
}

func (k *KDC) grant(request messages.KDCReqBody, kind int, key types.EncryptionKey, usage uint32) (fields messages.KDCRepFields, err error) {
	from := time.Now().UTC().Add(-time.Second)
	until := from.Add(time.Hour)
	ticket, sessionKey, err := messages.NewTicket(request.CName, Realm, request.SName, Realm, types.NewKrbFlags(), k.keys, cipher, 1, from, from, until, until)
	if err != nil {
		return fields, err
	}
	private, err := (&messages.EncKDCRepPart{Key: sessionKey, LastReqs: []messages.LastReq{}, Nonce: request.Nonce, Flags: types.NewKrbFlags(),
		AuthTime: from, StartTime: from, EndTime: until, SRealm: Realm, SName: request.SName}).Marshal()
	if err != nil {
		return fields, err
	}
	encrypted, err := crypto.GetEncryptedData(private, key, usage, 1)
	return messages.KDCRepFields{PVNO: iana.PVNO, MsgType: kind, CRealm: Realm, CName: request.CName, Ticket: ticket, EncPart: encrypted}, err
}
