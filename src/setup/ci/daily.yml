# `git oracle init --ci` wrote this file, and replaces it when it is run again.
# GitHub turns a scheduled workflow off after 60 idle days, so the schedule has a file to itself.
name: Bridge questions daily

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

%bridge-job.yml%
