//! The plugin, in apps without a window.

mod agents;
mod crowds;
mod files;
mod game;
mod scenario;
