# What pip installs beside the Python sources. pip puts SKBUILD_DATA_DIR at the environment's prefix.

set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
set(prefix ${SKBUILD_DATA_DIR})

# Not in SKBUILD_SCRIPTS_DIR, where auditwheel would replace the command with a Python script.
install(TARGETS batchcfg_cli RUNTIME DESTINATION ${prefix}/bin ${in_wheel})
install(FILES docs/man/batchcfg.1 DESTINATION ${prefix}/share/man/man1 ${in_wheel})
install(FILES docs/man/config_batch.xml.5 DESTINATION ${prefix}/share/man/man5 ${in_wheel})
install(DIRECTORY docs/ DESTINATION ${prefix}/share/doc/batchcfg ${in_wheel} PATTERN man EXCLUDE)
install(FILES tools/completion.sh RENAME batchcfg
        DESTINATION ${prefix}/share/bash-completion/completions ${in_wheel})

install(FILES ${PROJECT_BINARY_DIR}/python/batchcfg/_abi.py DESTINATION batchcfg ${in_wheel})

# A wheel cannot hold symbolic links, so the library has only one name.
set_property(TARGET batchcfg PROPERTY VERSION)
install(TARGETS batchcfg LIBRARY DESTINATION batchcfg ${in_wheel} NAMELINK_SKIP)
file(GENERATE OUTPUT wheel/library-path CONTENT "$<TARGET_SONAME_FILE_NAME:batchcfg>\n")
install(FILES ${PROJECT_BINARY_DIR}/wheel/library-path DESTINATION batchcfg ${in_wheel})
