//! Edits of a mesh that mend its failures, each proved by walking.
