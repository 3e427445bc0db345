"""How an installation tells that it is well: to a load balancer, Prometheus or its operator."""
