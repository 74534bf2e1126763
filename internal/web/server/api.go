package server

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"

	"yarnsim/internal/commands/workbench"
)

// This file is the API that openapi.yaml describes.

//go:embed openapi.yaml
var description []byte

const (
	mostBodyBytes = 256 << 10
	jsonType      = "application/json"
)

func (s *Server) api() http.Handler {
	loading, reading := inTurns(2), inTurns(2) // the first load a scenario, and the second read a result
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/workbench", func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, http.StatusOK, s.bench.State()) })
	routes.HandleFunc("POST /api/check", posted(http.StatusOK, loading, s.bench.Check))
	routes.HandleFunc("POST /api/settings", posted(http.StatusOK, loading, s.bench.FindSettings))
	routes.HandleFunc("POST /api/jobs", posted(http.StatusAccepted, loading, s.bench.Start))
	routes.HandleFunc("GET /api/jobs/{id}", ofJob(s.sendJob))
	routes.HandleFunc("DELETE /api/jobs/{id}", ofJob(withoutContent(s.bench.Delete)))
	routes.HandleFunc("POST /api/jobs/{id}/cancel", ofJob(withoutContent(s.bench.Cancel)))
	routes.HandleFunc("GET /api/jobs/{id}/views/{view}", reading(ofJob(s.sendView)))
	routes.HandleFunc("GET /api/jobs/{id}/downloads/{download}", reading(ofJob(s.sendDownload)))
	routes.HandleFunc("GET /api/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, "application/yaml", description) })
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		sendError(w, http.StatusNotFound, fmt.Sprintf("there is no %.20s %.100s; api/openapi.yaml describes what there is", r.Method, r.URL.Path))
	})
	return routes
}

// posted reads the body before it waits for its turn, so that a slow client holds up nobody.
func posted[Body, Answer any](status int, inTurn func(http.HandlerFunc) http.HandlerFunc, call func(context.Context, Body) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body Body
		err := decode(http.MaxBytesReader(w, r.Body, mostBodyBytes), &body)
		if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
			sendError(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("a request may have at most %d KiB", mostBodyBytes>>10))
			return
		} else if err != nil {
			sendError(w, http.StatusBadRequest, fmt.Sprintf("the body is not what api/openapi.yaml describes: %.200v", err))
			return
		}
		inTurn(func(w http.ResponseWriter, r *http.Request) {
			if answer, err := call(r.Context(), body); err != nil {
				sendRefusal(w, err)
			} else {
				sendJSON(w, status, answer)
			}
		})(w, r)
	}
}

func decode(body io.Reader, into any) error {
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); err != io.EOF {
		return errors.Join(errors.New("more follows its JSON"), err)
	}
	return nil
}

type jobHandler func(w http.ResponseWriter, r *http.Request, id int) error

func ofJob(answer jobHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, err := strconv.Atoi(r.PathValue("id"))
		if err != nil {
			sendError(w, http.StatusNotFound, "a job is named by its number")
		} else if err := answer(w, r, id); err != nil {
			sendRefusal(w, err)
		}
	}
}

func withoutContent(act func(id int) error) jobHandler {
	return func(w http.ResponseWriter, _ *http.Request, id int) error {
		err := act(id)
		if err == nil {
			w.WriteHeader(http.StatusNoContent)
		}
		return err
	}
}

func (s *Server) sendJob(w http.ResponseWriter, _ *http.Request, id int) error {
	job, err := s.bench.Job(id)
	if err == nil {
		sendJSON(w, http.StatusOK, job)
	}
	return err
}

func (s *Server) sendView(w http.ResponseWriter, r *http.Request, id int) error {
	page, err := s.bench.View(id, r.PathValue("view"))
	if err == nil {
		send(w, http.StatusOK, jsonType, page)
	}
	return err
}

func (s *Server) sendDownload(w http.ResponseWriter, r *http.Request, id int) error {
	name := r.PathValue("download")
	content, err := s.bench.Download(id, name)
	if err == nil {
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		send(w, http.StatusOK, "application/octet-stream", content)
	}
	return err
}

var statuses = map[error]int{
	workbench.ErrNotFound: http.StatusNotFound,
	workbench.ErrInvalid:  http.StatusUnprocessableEntity,
	workbench.ErrConflict: http.StatusConflict,
	workbench.ErrBusy:     http.StatusTooManyRequests,
}

func sendRefusal(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if refusal, ok := errors.AsType[workbench.Refusal](err); ok {
		status = statuses[refusal.Kind]
	}
	sendError(w, status, err.Error())
}

func sendError(w http.ResponseWriter, status int, message string) {
	sendJSON(w, status, map[string]string{"error": message})
}

func sendJSON(w http.ResponseWriter, status int, value any) {
	text, err := json.Marshal(value)
	if err != nil {
		sendRefusal(w, err)
		return
	}
	send(w, status, jsonType, append(text, '\n'))
}

func send(w http.ResponseWriter, status int, contentType string, content []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	w.WriteHeader(status)
	_, _ = w.Write(content) // a client that has gone needs no word of it
}
