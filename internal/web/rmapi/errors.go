package rmapi

import (
	"fmt"
	"net/http"
	"strings"
)

// A remoteException is a refusal, as Hadoop reports one.
type remoteException struct {
	status         int
	class, message string
}

func (e *remoteException) document() *document {
	simpleName := e.class[strings.LastIndexByte(e.class, '.')+1:]
	return &document{name: "RemoteException", body: object{{"exception", simpleName}, {"message", e.message}, {"javaClassName", e.class}}}
}

func badRequest(format string, args ...any) *remoteException {
	return &remoteException{http.StatusBadRequest, "org.apache.hadoop.yarn.webapp.BadRequestException", fmt.Sprintf(format, args...)}
}

func illegalArgument(format string, args ...any) *remoteException {
	return &remoteException{http.StatusBadRequest, "java.lang.IllegalArgumentException", fmt.Sprintf(format, args...)}
}

func notFound(format string, args ...any) *remoteException {
	return &remoteException{http.StatusNotFound, "org.apache.hadoop.yarn.webapp.NotFoundException", fmt.Sprintf(format, args...)}
}

var (
	readOnly = &remoteException{http.StatusMethodNotAllowed, "java.lang.UnsupportedOperationException",
		"this is a simulated run, which is read-only: it answers GET and HEAD"}
	notAcceptable = &remoteException{http.StatusNotAcceptable, "javax.ws.rs.WebApplicationException",
		"the Accept header must allow application/json or application/xml"}
)
