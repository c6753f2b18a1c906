<batch_system tpye="x"><queues><qeue/></queues><directives/></batch_system>
