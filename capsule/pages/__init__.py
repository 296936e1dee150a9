"""What each URL answers: parse, call, render."""
