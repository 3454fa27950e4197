import java.io.File;
import java.io.FileOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** HDFS and YARN on loopback. Writes their settings into conf/, and runs until its input closes. */
public class Hadoop {
    public static void main(String[] arguments) throws Exception {
        Configuration conf = new YarnConfiguration();
        conf.set("dfs.replication", "1");
        conf.set("yarn.resourcemanager.scheduler.class",
            "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler");
        conf.set("yarn.resourcemanager.bind-host", "127.0.0.1");
        conf.set("yarn.nodemanager.bind-host", "127.0.0.1");
        conf.set("yarn.nodemanager.vmem-check-enabled", "false");
        conf.set("yarn.nodemanager.disk-health-checker.enable", "false");
        conf.set("yarn.minicluster.yarn.nodemanager.resource.memory-mb", "8192");
        new MiniDFSCluster.Builder(conf, new File("dfs")).numDataNodes(1).build().waitActive();
        MiniYARNCluster yarn = new MiniYARNCluster("tercet", 1, 1, 1);
        yarn.init(conf);
        yarn.start();
        yarn.waitForNodeManagersToConnect(120000);
        Configuration started = yarn.getConfig();
        started.set("net.topology.node.switch.mapping.impl", "org.apache.hadoop.net.ScriptBasedMapping");
        new File("conf").mkdirs();
        for (String name : new String[] {"core-site.xml", "yarn-site.xml"}) {
            try (FileOutputStream file = new FileOutputStream("conf/" + name)) {
                started.writeXml(file);
            }
        }
        System.out.println("ready " + started.get("fs.defaultFS"));
        System.in.read();
        System.exit(0);
    }
}
