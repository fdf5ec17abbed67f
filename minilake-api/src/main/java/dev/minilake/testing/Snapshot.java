package dev.minilake.testing;

/** Names a saved state of one lake. It lasts through resets, until it is deleted or the lake closes. */
public record Snapshot(String name) {}
