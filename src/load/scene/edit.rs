//! Writes an edited mesh back into the text of its scene.
