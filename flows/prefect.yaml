# For your own Prefect server or Prefect Cloud. From the project's folder:
#   prefect work-pool create zhcorpus --type process
#   prefect deploy --all
#   prefect worker start --pool zhcorpus
# `zhcorpus serve` does all of it on this machine, and reads this file too. docs/operating.md has the rest.
name: zhcorpus

# A worker would run the flow in a temporary folder, so note where we are.
build:
  - prefect.deployments.steps.run_shell_script:
      id: here
      script: pwd
      stream_output: false

pull: []  # the worker has zhcorpus installed

deployments:
  - name: zhwiki
    entrypoint: zhcorpus.flows.corpus.corpus
    parameters:
      data_dir: "{{ here.stdout }}/data"
    enforce_parameter_schema: false  # the flow checks its parameters, and says what is wrong in one sentence
    schedules:
      - cron: "0 3 3 * *"  # a dump is dated the 1st, but takes days to appear
        timezone: UTC
        slug: monthly
    work_pool:
      name: zhcorpus
      job_variables:
        working_dir: "{{ here.stdout }}"
