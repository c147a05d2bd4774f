//! The simulator, called over HTTP by the runtime's own client.
