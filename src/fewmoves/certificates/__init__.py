"""Files that hold a claim and its proof. docs/certificates.md defines them."""
