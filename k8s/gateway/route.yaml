# Any replica serves any thread, so there is no affinity. TLS ends at the Gateway's listener.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: pleat
spec:
  parentRefs:
    - {name: public, namespace: gateway, sectionName: https}
  hostnames: [pleat.example.com]
  rules:
    - matches:
        - path: {type: PathPrefix, value: /}
      # No time limit: a socket, an event stream or an import lasts as long as it needs.
      timeouts:
        request: 0s
      backendRefs:
        - {name: pleat, port: 80}
