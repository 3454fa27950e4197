import ipaddress

import psutil

from tercet.store.spark import start_spark


def test_local_mode_listens_only_on_loopback(spark, spark_workers):
    spark_workers.map(lambda _: [], [1])
    jvm = psutil.Process(spark.sparkContext._gateway.proc.pid)
    sockets = [found for process in (jvm, *jvm.children(recursive=True)) for found in process.net_connections("tcp")]
    listening = [ipaddress.ip_address(found.laddr.ip) for found in sockets if found.status == psutil.CONN_LISTEN]
    assert len(listening) >= 3
    assert all((getattr(address, "ipv4_mapped", None) or address).is_loopback for address in listening)


def test_the_running_session_is_reused_and_is_in_utc(spark):
    assert start_spark({}) is spark
    assert spark.conf.get("spark.sql.session.timeZone") == "UTC"
