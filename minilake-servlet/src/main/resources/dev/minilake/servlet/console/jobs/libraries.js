// A task's libraries as lines of text. On a cluster they are the task's `libraries`; a serverless task has them in its
// environment.

const ENVIRONMENT_VERSION = "4";

function lineOf(library) {
  return (
    library.pypi?.package ??
    library.maven?.coordinates ??
    library.whl ??
    library.jar ??
    library.requirements ??
    JSON.stringify(library)
  );
}

function libraryOf(line) {
  const kind = { whl: "whl", jar: "jar", txt: "requirements" }[line.split(".").at(-1)];
  if (kind) {
    return { [kind]: line };
  }
  return /^[\w.-]+:[\w.-]+:[\w.-]+$/.test(line) ? { maven: { coordinates: line } } : { pypi: { package: line } };
}

function isOnCluster(task) {
  return (
    !task.environment_key &&
    Boolean(task.libraries || task.new_cluster || task.existing_cluster_id || task.job_cluster_key)
  );
}

function environmentOf(settings, key) {
  return settings.environments?.find((environment) => environment.environment_key === key);
}

export function takesLibraries(task) {
  return Boolean(task.spark_python_task || task.notebook_task || task.python_wheel_task || task.spark_jar_task);
}

export function librariesOf(settings, task) {
  return isOnCluster(task)
    ? (task.libraries ?? []).map(lineOf)
    : (environmentOf(settings, task.environment_key)?.spec?.dependencies ?? []);
}

export function setLibraries(settings, task, lines) {
  if (isOnCluster(task)) {
    // An unchanged line keeps what it does not show, such as a repository.
    task.libraries = lines.map(
      (line) => task.libraries?.find((library) => lineOf(library) === line) ?? libraryOf(line),
    );
    return;
  }
  if (!task.environment_key) {
    task.environment_key = task.task_key;
    while (environmentOf(settings, task.environment_key)) {
      task.environment_key += "_";
    }
    settings.environments = [...(settings.environments ?? []), { environment_key: task.environment_key }];
  }
  const environment = environmentOf(settings, task.environment_key);
  environment.spec = { ...(environment.spec ?? { environment_version: ENVIRONMENT_VERSION }), dependencies: lines };
}
