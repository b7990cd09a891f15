# Two replicas on one PostgreSQL store. Set the image and RERUNWAY_URL, and first make the secret:
#
#   kubectl create secret generic rerunway \
#     --from-literal=RERUNWAY_SOURCE='mysql://rerunway:...@db-host:3306/dolphinscheduler' \
#     --from-literal=RERUNWAY_STORE='postgresql://rerunway:...@pg-host:5432/rerunway' \
#     --from-literal=RERUNWAY_ADMIN_PASSWORD='...'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rerunway
spec:
  replicas: 2
  # A large warehouse takes this long to read, and an old replica stays until then.
  minReadySeconds: 120
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app: rerunway }
  template:
    metadata:
      labels: { app: rerunway }
    spec:
      automountServiceAccountToken: false
      # Otherwise the Service below would add RERUNWAY_PORT and others to the environment.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: rerunway
          image: rerunway:0.1.0
          ports:
            - { name: http, containerPort: 3000 }
          envFrom:
            - secretRef: { name: rerunway }
          env:
            - { name: RERUNWAY_URL, value: 'https://rerunway.example.com' }
            - { name: RERUNWAY_PROXIES, value: '1' }
            # Named again so that a pod will not start without it, and keep plans to itself.
            - name: RERUNWAY_STORE
              valueFrom:
                secretKeyRef: { name: rerunway, key: RERUNWAY_STORE }
          # Health answers 200 while the scheduler's database is down: that is when the pages matter.
          startupProbe:
            httpGet: &health
              path: /api/v1/health
              port: http
              httpHeaders: [{ name: Host, value: localhost }]
            periodSeconds: 2
            timeoutSeconds: 10
            failureThreshold: 60
          readinessProbe:
            httpGet: *health
            timeoutSeconds: 10
          livenessProbe:
            httpGet: *health
            periodSeconds: 20
            timeoutSeconds: 20
            failureThreshold: 6
          lifecycle:
            # Time for the Service to stop sending requests.
            preStop:
              exec: { command: [sleep, '5'] }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: rerunway
spec:
  selector: { app: rerunway }
  ports:
    - { name: http, port: 80, targetPort: http }
