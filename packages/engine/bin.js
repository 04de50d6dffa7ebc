#!/usr/bin/env node
// Package managers link this file at install, which in the workspace comes before dist is built.
import './dist/cli.js';
