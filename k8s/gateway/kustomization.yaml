# Pleat behind a Gateway API route, in place of the Ingress. To use it with the native image or with
# your own stores, name ../native or ../base below.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pleat
resources:
  - ../with-stores
  - route.yaml
patches:
  - patch: |
      $patch: delete
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: pleat
