#!/usr/bin/env bash
# Usage: with-cluster.sh PYTHON ARGUMENT...
# Runs a Python that has pyspark so that Spark starts two executor processes, on loopback only.
set -euo pipefail
SPARK_HOME=$(mktemp -d)
trap 'rm -rf "$SPARK_HOME"' EXIT

# A local cluster writes below its home.
installed=$(dirname "$1")/../lib
ln -s "$installed"/python3.??/site-packages/pyspark/{bin,jars,python} "$SPARK_HOME"
mkdir "$SPARK_HOME/conf"
cat >"$SPARK_HOME/conf/spark-defaults.conf" <<'END'
spark.master local-cluster[2,1,1024]
spark.driver.host 127.0.0.1
spark.driver.bindAddress 127.0.0.1
spark.ui.enabled false
spark.ui.showConsoleProgress false
spark.log.level OFF
END
export SPARK_HOME SPARK_CONF_DIR=$SPARK_HOME/conf SPARK_LOCAL_DIRS=$SPARK_HOME PYSPARK_PYTHON=$1
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1 SPARK_SCALA_VERSION=2.13
"$1" -B "${@:2}"
