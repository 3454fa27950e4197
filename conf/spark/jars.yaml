# The jars that Tercet adds to Spark: Maven coordinates, and the SHA-256 that a download must have.
# A group with `spark` is only for those versions of Spark.
- purpose: delta
  spark: ["3.5"]
  jars:
    io.delta:delta-spark_2.12:3.3.3: 4912bf902a1c453aba3bd838ff212dedd357155212f9bb37a6b47d97f2827ebc
    io.delta:delta-storage:3.3.3: 45ad193053fd30cebe6d9ab1889873cde39b223a0f210e00ebee8b6642476901
- purpose: delta
  spark: ["4.0"]
  jars:
    io.delta:delta-spark_4.0_2.13:4.4.1: d0766b4b0ace348dca7a5851418767e1eea170c7303c4771cda2934f49627ce8
- purpose: delta
  spark: ["4.1"]
  jars:
    io.delta:delta-spark_4.1_2.13:4.4.1: ef0e152d6f43a22a4fed7b65a1b7508cee1e20a70f7d301fb53c6a9225e1b979
- purpose: delta
  spark: ["4.2"]
  jars:
    io.delta:delta-spark_4.2_2.13:4.4.1: 2b1d2cd411bf0bbced64b96fe621f8ffce7bb6e394c8064ab783fc6edce449be
- purpose: delta
  spark: ["4.0", "4.1", "4.2"]
  jars:
    io.delta:delta-storage:4.4.1: f585818d646cb3625b305270ec24f3e6f0b6ea63ed9bac1ae8f340f8faaeae8f
    io.delta:delta-kernel-api:4.4.1: 19c93b5e6740bb3001d3deca0b8c3fa5470197c520ffa36ffa58df98e91ae459
    io.delta:delta-kernel-defaults:4.4.1: 329995bbc9b2e5d74a9a7c9e968574c1e438bbb183aaf1b2c629a87ce8558fe2
    io.delta:delta-kernel-unitycatalog:4.4.1: 4d92b9248f8a5f9b3043fea2bb7666f0db26f5491e279c30868280be35450368
    io.unitycatalog:unitycatalog-client:0.6.0: 48257499a86b801a3e2372cec55ac226ca1c1c7eabe5c118e7302f29a1fdbc19
    io.unitycatalog:unitycatalog-hadoop:0.6.0: c47b63c961c87102b9e1d63809a0915ba4c86b7652f57c8d39ca3a05b441a150
- purpose: postgresql
  jars:
    org.postgresql:postgresql:42.7.15: 9776fca62dfc84f312d5c1aff9791f6f3cf56d518a8eca4a3a8dca7a95ef8881
- purpose: s3
  spark: ["4.2"]
  jars:
    org.apache.hadoop:hadoop-aws:3.5.0: 66bd9eefb938b1a1657487324b63c13df2d8b17164a1dd24e0ef37b905bc5baa
    software.amazon.awssdk:bundle:2.35.4: db4b55f24ad1b4e70f17eb1717a4de76a8dadc5a27d764be7c44ff67b2c1c677
    software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3:1.3.1: 4959a9747cbb479c73c3ffbcd479bee5b014f8b2880994585a8693fb9d24675e
