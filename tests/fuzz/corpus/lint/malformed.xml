<batch_system type="a><!-- batchcfg:--><?p?></b>
