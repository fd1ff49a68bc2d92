"""This package runs the forward pass of GPT-2 and Llama, in their own ids and in float32."""
