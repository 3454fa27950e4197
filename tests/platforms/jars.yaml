# What the test servers need beside PySpark's own jars, with the SHA-256 of each.
hadoop:
  org.bouncycastle:bcpkix-jdk18on:1.82: bdc723e20834832ac6af136cb5b5ff05e43b71d4fa151cc6510d9212ee086e63
  org.bouncycastle:bcprov-jdk18on:1.82: 14cde2fdfaa8890480a8e5b67aceef0c90f96682c1e23c133bafdc9e0b3255ce
  org.bouncycastle:bcutil-jdk18on:1.82: 4420691958ad1c0ba275a6d6d8a6317adbdbdc9277055b6a72aa89c88cda8c7d
  org.apache.hadoop:hadoop-client-minicluster:3.5.0: 06772d24529e59939915979b3edba204d367750ef7dc5120411f35221dd4818c
  junit:junit:4.13.2: 8e495b634469d64fb8acfa3495a065cbacc8a0fff55ce1e31007be4c16dc57d3
  org.junit.jupiter:junit-jupiter-api:5.10.2: afff77c186cd317275803872fa5133aa801fd6ac40bd91c78a6cf8009b4b17cc
  org.junit.platform:junit-platform-commons:1.10.2: b56a5ec000a479df4973b18bba24c98fe0db8faa14c8907d3ef451d8c71fd8ae
  org.mockito:mockito-core:4.11.0: 4b909690cab288c761eb94c0bf0e814496cf3921d8affac84cd87774530351e5
  org.opentest4j:opentest4j:1.3.0: 48e2df636cab6563ced64dcdff8abb2355627cb236ef0bf37598682ddf742f1b
mysql:
  com.mysql:mysql-connector-j:8.4.0: d77962877d010777cff997015da90ee689f0f4bb76848340e1488f2b83332af5
