"""Many deals at once: the store, the cluster and the reports."""
