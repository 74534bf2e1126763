package server

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlySoManyRequestsAreAnsweredAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		begun, end := make(chan int, 4), make(chan struct{})
		handler := inTurns(2)(func(http.ResponseWriter, *http.Request) {
			begun <- 1
			<-end
		})
		impatient, giveUp := context.WithCancel(t.Context())
		for _, ctx := range []context.Context{t.Context(), t.Context(), impatient, t.Context()} {
			go handler(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, "GET", "/", nil))
			synctest.Wait()
		}
		atOnce := len(begun)
		giveUp()
		synctest.Wait()
		close(end)
		synctest.Wait()
		if atOnce != 2 || len(begun) != 3 {
			t.Errorf("%d were answered at once, and %d in all", atOnce, len(begun))
		}
	})
}

func TestAConnectionPastTheLimitWaitsForAnotherToClose(t *testing.T) {
	listener, err := Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	accepted := make(chan net.Conn)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			accepted <- conn
		}
	}()
	connect := func() {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		conn.Close() // the server's end stays open
	}
	var last net.Conn
	for range mostConnections {
		connect()
		last = <-accepted
		defer last.Close()
	}
	connect()
	select {
	case <-accepted:
		t.Fatal("it was accepted")
	case <-time.After(50 * time.Millisecond):
	}
	last.Close()
	(<-accepted).Close()
}
