apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pleat
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: pleat
  policyTypes: [Ingress, Egress]
  ingress:
    # Give this label to the namespaces of your gateway or ingress controller, and of your scraper.
    - from:
        - namespaceSelector:
            matchLabels:
              pleat-access: "true"
      ports:
        - port: http
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    # Add the ports of your own tools and model servers.
    - ports:
        - port: 443 # the model, the token issuer, tools
        - port: 465 # SMTP
        - port: 587
        - port: 4318 # OTLP
        - port: 5432 # PostgreSQL
        - port: 6379 # Redis
        - port: 6380
        - port: 26379 # Sentinel
