"""Hook specifications, the decorators that declare strategies, and the registry."""
