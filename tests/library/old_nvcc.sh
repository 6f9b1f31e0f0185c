#!/bin/sh
# Stands in for an nvcc that is older than the machine's g++.
if [ "$1" = --version ]; then
  echo "Cuda compilation tools, release 12.0"
else
  echo "error: unsupported GNU version" >&2
  exit 1
fi
