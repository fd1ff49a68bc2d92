"""The forward pass of GPT-2 and Llama, in the models' own ids and in float32."""
