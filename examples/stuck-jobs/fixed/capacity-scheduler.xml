<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>etl,adhoc</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.maximum-capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.user-limit-factor</name><value>2</value></property>
  <!-- Raised from 0.1, because jobs sat in ACCEPTED. -->
  <property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>1.0</value></property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.maximum-am-resource-percent</name>
    <value>0.3</value>
  </property>
</configuration>
