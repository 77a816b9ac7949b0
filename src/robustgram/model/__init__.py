"""What a user holds: word vectors, and the queries that they answer."""

from .model import Model

__all__ = ["Model"]  # the first release's pickles name robustgram.model.Model
