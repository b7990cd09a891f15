#!/usr/bin/env -S node --max-semi-space-size=32
// The flag enlarges V8's young generation, so that pages of rows die there. A program cannot set it.
import '../dist/cli/main.js';
