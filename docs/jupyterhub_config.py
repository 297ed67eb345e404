# A JupyterHub for one class, on a Linux machine where each learner has an account.
c = get_config()  # noqa: F821

c.JupyterHub.bind_url = "http://127.0.0.1:8000"  # put your HTTPS proxy in front of this
c.Authenticator.allowed_users = {f"learner{number}" for number in range(1, 31)}

# Each learner gets a copy of the course at login. Files that they already have are left alone.
start = 'cd && etu-lab copy etu-lab-notebooks && exec jupyterhub-singleuser "$@"'
c.Spawner.cmd = ["sh", "-c", start, "sh"]
c.Spawner.default_url = "/lab/tree/etu-lab-notebooks/00_start_here.ipynb"
c.Spawner.http_timeout = 120  # a whole class logs in at once
c.Spawner.env_keep = ["PATH", "LANG", "ETU_LAB_DATA"]
c.Spawner.environment = {"OMP_NUM_THREADS": "1"}  # OpenBLAS and MKL follow it too

# Each open lesson keeps a kernel and its memory, so stop those left for half an hour. Without
# cull_connected, a tab that stays open would keep its kernel, and so its server, for ever.
c.Spawner.args = [
    "--MappingKernelManager.cull_idle_timeout=1800",
    "--MappingKernelManager.cull_connected=True",
    "--ServerApp.shutdown_no_activity_timeout=3600",
]
