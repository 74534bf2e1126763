<allocations>
  <!-- Only drf shares out vcores, and a booking needs them too. -->
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queue name="batch">
    <weight>9</weight>
    <reservation/>
  </queue>
  <queue name="adhoc"/>
</allocations>
