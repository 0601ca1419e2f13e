package main

type drillCmd struct{}
