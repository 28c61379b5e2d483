"""What runs inside the WebAssembly interpreter, beside the harness."""
