//! Turns inventories and coverage into text, JSON and pictures.
