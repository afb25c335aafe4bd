"""Files that hold a claim and its proof. docs/certificate-formats.md defines them."""
