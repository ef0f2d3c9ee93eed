//! Edits of a mesh, applied to a .nav's data.
