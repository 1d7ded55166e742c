"""Best–worst scaling."""
