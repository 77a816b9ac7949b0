"""What a user holds: word vectors, and the queries that they answer."""

from .model import Model, load

__all__ = ["Model", "load"]  # released pickles name robustgram.model.Model
