//! An edit as lines for the game's console.
