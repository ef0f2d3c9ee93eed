//! From a request to a folder of mended meshes.
