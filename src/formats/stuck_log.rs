//! The stuck events in a server's log.
