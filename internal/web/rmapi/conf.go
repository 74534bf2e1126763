package rmapi

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
)

// properties returns those of capacity-scheduler.xml, or else those of the site's files. It leaves out the paths of files,
// which are of no use to a client.
func (s *settings) properties(ofCapacity bool) map[string]string {
	properties := map[string]string{}
	for key, value := range s.values {
		_, isElement := fairconf.ParseSetting(key)
		_, isKnown := catalog.Lookup(strings.TrimPrefix(key, model.DefaultPrefix))
		if isKnown && !isElement && !config.NamesFile(key) && strings.HasPrefix(key, capacityconf.Prefix) == ofCapacity {
			properties[key] = value
		}
	}
	return properties
}

func propertyList(properties map[string]string, item func(key, value string) object) list {
	return listOf(slices.Sorted(maps.Keys(properties)), func(key string) object { return item(key, properties[key]) })
}

func nameAndValue(key, value string) object { return object{{"name", key}, {"value", value}} }

// serveConf gives the site's settings that the run modelled. Unlike the REST API, it prefers XML.
func (s *snapshot) serveConf(w http.ResponseWriter, request *http.Request) {
	site := s.settings.properties(false)
	if class := hadoopconf.Classes[s.summary.Scheduler]; class != "" {
		site[hadoopconf.ClassKey] = class
	}
	mediaType, _ := negotiate(request, xmlType, jsonType)
	w.Header().Add("Vary", "Accept")
	send(w, http.StatusOK, mediaType, func(p *printer) {
		if mediaType == xmlType {
			p.xmlDocument(&document{name: "configuration", body: object{{"property", propertyList(site, nameAndValue)}}})
			return
		}
		p.jsonObject(object{{"properties", propertyList(site, func(key, value string) object {
			return object{{"key", key}, {"value", value}, {"isFinal", false}, {"resource", hadoopconf.SiteFile}}
		})}}, unwrapped)
	})
}

// schedulerConfPage refuses where it would mislead, as Hadoop does unless the queues are kept in a store.
func (s *snapshot) schedulerConfPage(*http.Request) (*document, *remoteException) {
	if s.settings.capacity == nil || s.isRefreshed(s.now) {
		return nil, badRequest("the queues' settings are known only under the Capacity Scheduler, and only until they are refreshed")
	}
	return &document{"configuration", object{{"property", propertyList(s.settings.properties(true), nameAndValue)}}, mapped}, nil
}
