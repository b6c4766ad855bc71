#!/usr/bin/env node
import module from 'node:module';

// From Node 22 on. It covers only what is imported afterwards.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
void import('./program.ts').then(({ main }) => main());
