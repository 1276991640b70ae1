//! Games and positions in files.
